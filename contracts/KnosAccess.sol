// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {AccessControl} from "@openzeppelin/contracts/access/AccessControl.sol";
import {Multicall} from "@openzeppelin/contracts/utils/Multicall.sol";
import {EnumerableSet} from "@openzeppelin/contracts/utils/structs/EnumerableSet.sol";

/// @title Who may read which folder of a knos memory
/// @notice Each folder of each owner is a role, and `hasRole` says whether a reader holds it right now.
/// @dev There is no admin, no upgrade path and no way to send funds. Nobody holds `DEFAULT_ADMIN_ROLE`, so
/// the inherited `grantRole` and `revokeRole` always revert. A reader can call `renounceRole`.
contract KnosAccess is AccessControl, Multicall {
    using EnumerableSet for EnumerableSet.AddressSet;
    using EnumerableSet for EnumerableSet.Bytes32Set;

    /// @dev What is stored for a role and a reader. `renounceRole` is given only the role, so the owner and
    /// folder are kept to find the lists. An `expiresAt` of zero means that there is no grant.
    struct Terms {
        address owner;
        uint64 expiresAt;
        bytes32 folderId;
    }

    /// @dev One row of `grantsOf`.
    struct Grant {
        bytes32 folderId;
        bytes32 role;
        uint64 expiresAt;
        bool live;
    }

    /// @notice The `expiresAt` of a grant that does not expire.
    uint64 public constant NEVER = type(uint64).max;

    mapping(bytes32 role => mapping(address reader => Terms)) private _terms;
    // Both lists are keyed by owner first, so no stranger can grow one that an owner must read.
    mapping(address owner => EnumerableSet.AddressSet) private _readers;
    mapping(address owner => mapping(address reader => EnumerableSet.Bytes32Set)) private _folders;

    /// @notice A grant was made or its terms replaced. `name` is empty unless the owner published it.
    event Shared(
        address indexed owner,
        address indexed reader,
        bytes32 indexed folderId,
        uint64 expiresAt,
        string name
    );

    /// @notice A grant, live or expired, was removed by its owner or renounced by its reader.
    event Unshared(address indexed owner, address indexed reader, bytes32 indexed folderId);

    /// @notice The reader is the zero address.
    error KnosInvalidReader();

    /// @notice The grant would never have been live.
    error KnosExpiryInPast(uint64 expiresAt);

    /// @notice Lets `reader` read the caller's folder until `expiresAt`, replacing any earlier terms.
    /// @dev Does nothing if the expiry is unchanged and there is no name to publish.
    ///
    /// Requirements:
    ///
    /// - `reader` is not the zero address.
    /// - `expiresAt` is after the block's time.
    /// @param folderId A salted hash of the folder's path.
    /// @param reader Who may read.
    /// @param expiresAt Seconds since the epoch, or `NEVER`.
    /// @param name The folder's path, to publish it in the event; otherwise empty.
    function share(bytes32 folderId, address reader, uint64 expiresAt, string calldata name) external {
        if (reader == address(0)) revert KnosInvalidReader();
        if (expiresAt <= block.timestamp) revert KnosExpiryInPast(expiresAt);

        address owner = _msgSender();
        bytes32 role = roleFor(owner, folderId);
        if (_terms[role][reader].expiresAt == expiresAt && bytes(name).length == 0) return;

        bool wasLive = hasRole(role, reader);
        _terms[role][reader] = Terms({owner: owner, expiresAt: expiresAt, folderId: folderId});
        _readers[owner].add(reader);
        _folders[owner][reader].add(folderId);

        if (!wasLive) emit RoleGranted(role, reader, owner);
        emit Shared(owner, reader, folderId, expiresAt, name);
    }

    /// @notice Removes the caller's grant of a folder to `reader`, live or expired.
    /// @dev Does nothing if there is none, so that a reader cannot fail a batch by renouncing first.
    function unshare(bytes32 folderId, address reader) external {
        _revokeRole(roleFor(_msgSender(), folderId), reader);
    }

    /// @notice Lists everyone to whom `owner` has a grant, live or expired, in no set order.
    function readersOf(address owner) external view returns (address[] memory) {
        return _readers[owner].values();
    }

    /// @notice Lists the grants from `owner` to `reader`, live or expired, in no set order.
    function grantsOf(address owner, address reader) external view returns (Grant[] memory grants) {
        bytes32[] memory folderIds = _folders[owner][reader].values();
        grants = new Grant[](folderIds.length);
        for (uint256 i = 0; i < folderIds.length; ++i) {
            bytes32 role = roleFor(owner, folderIds[i]);
            grants[i] = Grant({
                folderId: folderIds[i],
                role: role,
                expiresAt: _terms[role][reader].expiresAt,
                live: hasRole(role, reader)
            });
        }
    }

    /// @notice Says which block of which chain is answering.
    /// @dev Batched with another view through `multicall`, it exposes an answer from a node that is behind.
    function head() external view returns (uint256 chainId, uint256 blockNumber, uint256 timestamp) {
        return (block.chainid, block.number, block.timestamp);
    }

    /// @notice Says whether `account` may read the role's folder right now.
    function hasRole(bytes32 role, address account) public view override returns (bool) {
        return block.timestamp < _terms[role][account].expiresAt;
    }

    /// @notice Returns the role that stands for one folder of one owner.
    function roleFor(address owner, bytes32 folderId) public pure returns (bytes32) {
        return keccak256(abi.encode(owner, folderId));
    }

    /// @dev The inherited version asks `hasRole`, and so would leave an expired grant in the lists for ever.
    function _revokeRole(bytes32 role, address account) internal override returns (bool) {
        Terms memory terms = _terms[role][account];
        if (terms.expiresAt == 0) return false;

        delete _terms[role][account];
        EnumerableSet.Bytes32Set storage folders = _folders[terms.owner][account];
        folders.remove(terms.folderId);
        if (folders.length() == 0) _readers[terms.owner].remove(account);

        emit RoleRevoked(role, account, _msgSender());
        emit Unshared(terms.owner, account, terms.folderId);
        return true;
    }
}
